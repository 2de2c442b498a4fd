package jcudars.siblings;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jcudars.differential.Recorder;
import jcudars.harness.Api;
import jcudars.harness.Child;
import jcudars.harness.Classes;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The published JCublas, on its own natives, finds the right addresses in what ours produce. */
class StockSiblingTest {
  @Test
  void worksOverOurCore(@TempDir Path natives) throws IOException {
    Child child =
        Recorder.under(Child.method(StockSiblingCalls.class, "all").classes(Classes.PUBLISHED), 12);
    for (Api api : Api.published()) {
      Path from = api.isSibling() ? Testbed.stock() : Testbed.natives();
      Files.createSymbolicLink(natives.resolve(api.libraryFile()), from.resolve(api.libraryFile()));
    }
    child.natives(natives).loaderPath(Recorder.maths(12)).run().assertPassed();
  }
}
