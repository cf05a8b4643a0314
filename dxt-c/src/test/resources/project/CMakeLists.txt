# A project with the habits of real ones: several folders, flags for each target, two files of one
# name, loops in headers, and files that are compiled more than once.
cmake_minimum_required(VERSION 3.16)
project(sample C)
add_compile_options(-Wall -Wextra -Werror)
include_directories(include)
configure_file(app/version.h.in version.h)

add_library(heat STATIC heat/step.c heat/source.c)
target_compile_definitions(heat PRIVATE WIDTH=300 SHIFT=0)
add_library(heat_shared SHARED heat/step.c heat/source.c)
target_compile_definitions(heat_shared PRIVATE WIDTH=300 SHIFT=0)

add_library(waves STATIC waves/step.c)
target_compile_definitions(waves PRIVATE WIDTH=200 SHIFT=1)
target_compile_options(waves PRIVATE -fno-strict-aliasing)

foreach(type float double)
  add_library(blas_${type} STATIC blas/product.c)
  target_compile_definitions(blas_${type} PRIVATE REAL=${type} PRODUCT=product_${type})
endforeach()

add_executable(sample app/main.c)
target_include_directories(sample PRIVATE ${PROJECT_BINARY_DIR})
target_compile_definitions(sample PRIVATE "TITLE=\"it's a sample\"" SHIFT=0)
target_link_libraries(sample heat waves blas_float blas_double m)
