package jcudars.structure;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.stream.Collectors;
import jcuda.Pointer;
import jcudars.harness.Api;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Test;

/** Each layer of the jar uses only those below it. */
class PackageLayersTest {
  private static final JavaClasses JAR =
      new ClassFileImporter().importPath(Testbed.locationOf(Pointer.class));

  @Test
  void theBindingsKnowNothingOfTheApiAndWhatIsBuiltOnItUsesOnlyItsPublicNames() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("on top")
        .definedBy("jcuda.rs.(maths|collective|check)..")
        .layer("API")
        .definedBy("jcuda.rs")
        .layer("machinery")
        .definedBy("jcuda.rs.internal.(work|memory|compile)..")
        .layer("bindings")
        .definedBy(
            "jcuda",
            "jcuda.(driver|runtime)",
            "jcuda.j*",
            "jcuda.nccl",
            "jcuda.nv*",
            "jcuda.rs.internal",
            "jcuda.rs.internal.(calls|loader)")
        .whereLayer("on top")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("API")
        .mayOnlyBeAccessedByLayers("on top")
        .whereLayer("machinery")
        .mayOnlyBeAccessedByLayers("API")
        .ensureAllClassesAreContainedInArchitecture()
        .check(JAR);
  }

  @Test
  void theInternalPackagesHaveNoCycle() {
    slices().matching("jcuda.rs.internal.(*)..").should().beFreeOfCycles().check(JAR);
  }

  /** Those obey the program's switch for exceptions. The self-check is about them. */
  @Test
  void theApiCallsThePlainLayerAndNeverJcudasClasses() {
    String wrappers =
        Api.all().stream()
            .flatMap(api -> api.types().stream())
            .map(Class::getName)
            .filter(name -> !name.startsWith("jcuda.rs."))
            .collect(Collectors.joining("|"));
    noClasses()
        .that()
        .resideInAPackage("jcuda.rs..")
        .and()
        .resideOutsideOfPackage("jcuda.rs.check")
        .should()
        .accessClassesThat()
        .haveNameMatching(wrappers)
        .check(JAR);
  }
}
