#include "ibe/split_key.h"

#include "ibe/multiples.h"
#include "ibe/outside_point.h"

bool split_key_is_valid(const uint8_t x[SUITE_SCALAR_BYTES])
{
    ibe_scalar half;
    return !SUITE_SYMMETRIC && scalar_decode(&half, x);
}

bool split_key_multiply(uint8_t *point, size_t length, bool witnessed,
                        const uint8_t x[SUITE_SCALAR_BYTES])
{
    suite_point b;
    if (SUITE_SYMMETRIC || !outside_point_read(&b, point, length, witnessed)) {
        return false;
    }
    ibe_scalar half;
    scalar_decode(&half, x);
    multiple_of(&suite_points, &b, &b, &half);
    suite_point_encode(point, &b);
    return true;
}
