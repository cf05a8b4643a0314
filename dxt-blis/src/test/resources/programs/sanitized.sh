# Runs a built library's tests under the sanitizers $1. The routines touch no entry themselves, so
# only the callers and the runtime are rebuilt, and of its microkernels only those that will run,
# for the types $2. Kernels share nothing, so races need none.
mkdir $1; cd $1; flags="-O1 -fsanitize=$1 -fno-sanitize-recover=all"
built=../build/CMakeFiles/dxtblas_objects.dir
set=$(grep -owE 'avx512f|avx2' /proc/cpuinfo | sort | tail -n 1 | tr -d f)
for each in $built/runtime/dxt_*_[sdcz].c.o; do cp $each $(basename $each .c.o).o; done
ls ../runtime/*.c ../abi/*.c ../conventions.c | awk "!/_[sdcz][.]c/ || /${set:-portable}_$2/" |
  xargs -P 2 -n 1 cc $flags -c -I../runtime -I../include
objects="$(ls dxt_*.o) $(ls $built/src/*.o)"
cc $flags conventions.o blas.o exports.o callers.o tally.o $objects -lm -o conventions
c++ $flags ../build/CMakeFiles/verify.dir/test/*.o $objects -o verify
./conventions sanitized
cd ../test; OMP_NUM_THREADS=1 ../$1/verify glance strict
