# Compiler and linker settings. A project that embeds Wayline keeps its own.
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME runtime)
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Most of a build is spent reading library headers, so a target's files are compiled together.
option(CMAKE_UNITY_BUILD "Compile each target as one translation unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

find_program(CCACHE ccache)
if(CCACHE)
  # Without this sloppiness ccache refuses whatever uses a precompiled header.
  set(ccache_settings CCACHE_NOHASHDIR=1 CCACHE_SLOPPINESS=pch_defines,time_macros)
  # Relative paths let checkouts in different folders share one cache. Not with a sanitizer: the
  # headers that clang precompiles for it hold absolute paths.
  if(NOT WAYLINE_SANITIZE)
    list(PREPEND ccache_settings CCACHE_BASEDIR=${PROJECT_SOURCE_DIR})
  endif()
  set(CMAKE_CXX_COMPILER_LAUNCHER env ${ccache_settings} ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
add_link_options(LINKER:--as-needed)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# g++ 12 raises these falsely inside std::string, std::optional and std::vector.
add_compile_options(
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized;-Wno-stringop-overflow>")
if(WAYLINE_WERROR)
  add_compile_options(-Werror)
endif()
if(WAYLINE_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-Og -g1 -DNDEBUG -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=${WAYLINE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  # So that a precompiled header from the cache stays valid in a new build folder.
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
  add_link_options(-fsanitize=${WAYLINE_SANITIZE})
  add_compile_definitions(WAYLINE_SANITIZED)  # clang 14 has no macro of its own for this.
endif()
