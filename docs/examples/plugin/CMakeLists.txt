cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo")
project(tiny LANGUAGES C CXX)

find_package(opdock REQUIRED)
opdock_add_plugin(tiny MANIFEST tiny.yaml SOURCES tiny.cpp)
