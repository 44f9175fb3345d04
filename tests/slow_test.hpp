// Tests that take more than a few seconds. They get the label LAYER-slow, and run only under
// `make test-all`. The suffix is how the label reaches CTest through GoogleTest's listing.
#pragma once

#include <gtest/gtest.h>

#define SLOW_TEST(suite, name) TEST(suite, name##_Slow)
#define SLOW_TEST_F(fixture, name) TEST_F(fixture, name##_Slow)
#define SLOW_TEST_P(fixture, name) TEST_P(fixture, name##_Slow)
