# Fuzzes the parsers under ASan and UBSan: [SECONDS EACH, default 1200] [TARGET...].
need_packages clang libclang-rt-dev llvm
seconds=${1:-1200}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=(psd gltf project script expression cues mcp)

BUILD=$BUILD-fuzz
CC=clang configure "$BUILD" -DCMAKE_BUILD_TYPE=Debug "-DCMAKE_C_FLAGS_DEBUG=-O1 -g1" \
  -DSINEW_SANITIZE=address,undefined,float-cast-overflow,fuzzer-no-link
build sinew_fuzz test_fuzz test_robust
# Clang's UBSan reports overflows here that GCC's does not.
"$BUILD/test_robust" extremes_test.c

corpus=$(realpath "$BUILD")/corpus
mkdir -p "$corpus"/{psd,gltf,project,script,expression,cues,mcp}
SINEW_FUZZ_CORPUS=$corpus "$BUILD/test_fuzz" seeds_hold
for target in "${targets[@]}"; do
  scripts/fuzz-dictionary.sh "$target" >"$corpus/$target.dict"
  SINEW_FUZZ=$target "$BUILD/sinew_fuzz" "$corpus/$target" -dict="$corpus/$target.dict" \
    -artifact_prefix="$corpus/$target-" -max_total_time="$seconds" -timeout=30 -reload=0 \
    -print_final_stats=1
done
