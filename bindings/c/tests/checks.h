// What the test programs check calls with.

#undef NDEBUG
#include <assert.h>
#include <math.h>
#include <string.h>

#include "phalanx.h"

#define OK(call) assert((call) == PHALANX_STATUS_OK)
#define FAILS(call, status, cause) \
    assert((call) == PHALANX_STATUS_##status && strstr(phalanx_last_error(), cause))
#define NEAR(value, expected) assert(fabsf((value) - (expected)) < 0.01f)
#define WITHIN(value, expected, error) assert(fabs((value) - (expected)) < (error))
