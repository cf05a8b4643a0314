# How both launchers start Java. This reads their arguments, and sets $java and $options.

need() {
  command -v "$1" >/dev/null || { echo "dxter: cannot find $1; install $2" >&2; exit 2; }
}

java=${JAVA_HOME:+$JAVA_HOME/bin/}java

# In the POSIX locale, or one that is not installed, Java would read arguments and paths as ASCII.
case $(locale charmap 2>&1) in
  *ANSI_X3.4* | *'Cannot set'*) export LC_ALL=C.UTF-8 ;;
esac

# Only a library takes long enough to repay the optimizing compiler, and then with little inlining.
case ${1:-} in
  lib) options="-Xmn256m -XX:InlineSmallCode=600 -XX:FreqInlineSize=70" ;;
  *) options=-XX:TieredStopAtLevel=1 ;;
esac

# On Linux, large pages for the heap save a fifth of a short run.
options="$options -XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages"

# Java cannot tell whether standard error is a terminal, which a progress bar needs.
options="$options -XX:+UseSerialGC -Ddxter.terminal=$([ -t 2 ] && echo true || echo false)"
