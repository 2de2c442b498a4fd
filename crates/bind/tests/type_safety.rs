//! Mistakes that the types of the core rule out. `TRYBUILD=overwrite` renews the expected errors.

#[test]
fn misuse_of_the_core_does_not_compile() {
    trybuild::TestCases::new().compile_fail("tests/compile_fail/*.rs");
}
