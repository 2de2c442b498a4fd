plugins { application }

@RECIPE@

application {
    mainClass = "example.Audit"
    applicationDefaultJvmArgs = listOf("-Djava.library.path=natives")
}
