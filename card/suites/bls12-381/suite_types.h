#include "pairing/degree12/types.h"
