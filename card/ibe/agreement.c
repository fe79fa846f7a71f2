#include "ibe/agreement.h"

#include "chips/chip.h"
#include "ibe/multiples.h"
#include "ibe/outside_point.h"
#include "sym/random.h"

agreement agreement_reach(uint8_t own[SUITE_POINT_BYTES], uint8_t shared[SUITE_POINT_BYTES],
                          const uint8_t *theirs, size_t length, bool witnessed)
{
    suite_point point;
    if (!outside_point_read(&point, theirs, length, witnessed)) {
        return BAD_POINT;
    }
    /* A first byte of zero keeps it below r with no division, and costs a search four bits. */
    uint8_t bytes[SUITE_SCALAR_BYTES] = {0};
    ibe_scalar secret;
    if (!random_bytes(bytes + 1, sizeof bytes - 1) || !scalar_decode(&secret, bytes)) {
        return NO_NOISE;
    }
    chip_keep_alive();
    multiple_of(&suite_points, &point, &point, &secret);
    suite_point_encode(shared, &point);

    suite_generator_multiply(&point, bytes);
    suite_point_encode(own, &point);
    return AGREED;
}
