autoScalaLibrary := false
Compile / run / mainClass := Some("example.Audit")
fork := true
javaOptions += "-Djava.library.path=natives"

@RECIPE@
