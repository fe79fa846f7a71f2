#include "research/lab/yardsticks/rsa.h"

const lab_operation *suite_lab_operations(void)
{
    static const lab_operation operations[] = {RSA_OPERATION, {0}};
    return operations;
}
