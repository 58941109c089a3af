// Include before Highway's headers. Each target costs build time, and these three cover every x86-64 host.
#pragma once

#define HWY_BROKEN_EMU128 1  // Makes the fallback plain scalar code.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SCALAR))
