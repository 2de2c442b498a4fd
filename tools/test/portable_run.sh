#!/usr/bin/env bash
# Unpacks the archives beside this script into <its folder>-unpacked, and runs the tests there.
#
#   run.sh                            every test
#   run.sh -D... -p jcudars.upstream  system properties, then options of JUnit's console launcher
#   run.sh java ARGUMENT...           the unpacked Java, for any other program
set -euo pipefail

packed=$(cd "$(dirname "$0")" && pwd)
home=$packed-unpacked

contents=$(cat "$packed"/*.tar.xz | cksum)
if [[ ! -f $home/contents || $(<"$home/contents") != "$contents" ]]; then
  rm -rf "$home"
  mkdir "$home"
  for archive in "$packed"/*.tar.xz; do
    tar -xf "$archive" -C "$home" --no-same-owner || python3 -m tarfile -e "$archive" "$home"
  done
  echo "$contents" >"$home/contents"
fi

if [[ ${1-} == java ]]; then
  exec "$home/jdk/bin/java" "${@:2}"
fi

properties=("-Djcuda.test.target=$home/target")
while [[ ${1-} == -D* ]]; do
  properties+=("$1")
  shift
done
if (($# == 0)); then
  set -- -p jcudars
fi

# Classes named *IT test the packed jar.
classes='.*Test'
if [[ -f $home/target/jcuda-rs.jar ]]; then
  classes='.*(Test|IT)'
fi

junit=("$home"/target/testbed/jars/junit-platform-console-*.jar)
class_path=$home/target/classes:$home/target/test-classes:${junit[0]}
exec "$home/jdk/bin/java" "${properties[@]}" -cp "$class_path" \
  org.junit.platform.console.ConsoleLauncher execute --disable-banner --disable-ansi-colors \
  --fail-if-no-tests --include-classname "$classes" "$@"
