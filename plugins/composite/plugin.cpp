#include "opdock/plugin.hpp"

#include "composites.hpp"

OPDOCK_PLUGIN(kernels) { opdock::composites::define_all(kernels); }
