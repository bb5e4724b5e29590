cmake_minimum_required(VERSION 3.20)
project(heat C)

add_executable(heat heat.c)
find_package(clkiln 0.1 REQUIRED)
target_link_libraries(heat PRIVATE clkiln::clkiln)
clkiln_embed(heat NAME heat_kernels ROOT kernels FILES heat.cl)
