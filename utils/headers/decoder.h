// Stands in for the header that logos-compile writes, so that
// examples/generate.c can be linted without a model.

#include <stdint.h>

#define LOGOS_DECODER_STATE3_BYTES 4
#define LOGOS_DECODER_STATE4_BYTES 4
#define LOGOS_DECODER_OUTPUT0_DIM1 2

int logos_decoder(const int64_t *, const int64_t *, const int64_t *, float *,
                  float *, float *, int64_t, int64_t);
const char *logos_decoder_error(int status);
