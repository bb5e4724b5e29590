# clkiln_embed(<target> [NAME <symbol>] [ROOT <dir>] [FILES <file>...] [MANIFESTS <file>...]
#              [INCLUDE_DIRS <dir>...] [DEFINES <name>[=<value>]...])
#
# Compiles kernels and their includes into <target>, as the table that <symbol>.h declares.
# Call it in the directory that made the target.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(clkiln_embed target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;ROOT" "FILES;MANIFESTS;INCLUDE_DIRS;DEFINES")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "clkiln_embed: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED arg_FILES AND NOT DEFINED arg_MANIFESTS)
    message(FATAL_ERROR "clkiln_embed: give FILES or MANIFESTS")
  elseif(NOT TARGET clkiln::cli)
    message(FATAL_ERROR "clkiln_embed needs the clkiln command; build clkiln with -Dcli=enabled")
  endif()

  if(NOT DEFINED arg_NAME)
    set(arg_NAME embedded_kernels)
  endif()
  if(DEFINED arg_ROOT)
    list(TRANSFORM arg_ROOT PREPEND "--root=")
  endif()
  list(TRANSFORM arg_MANIFESTS PREPEND "--manifest=")
  list(TRANSFORM arg_INCLUDE_DIRS PREPEND "-I")
  list(TRANSFORM arg_DEFINES PREPEND "-D")

  set(directory "${CMAKE_CURRENT_BINARY_DIR}/${target}-kernels")
  set(stem "${directory}/${arg_NAME}")
  set(source "${stem}.cpp")
  if(CMAKE_C_COMPILER_LOADED)
    set(source "${stem}.c")
  endif()
  add_custom_command(
    OUTPUT "${source}" "${stem}.h"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${directory}"
    COMMAND clkiln::cli embed --name "${arg_NAME}" --output "${source}" --header "${stem}.h"
      --depfile "${stem}.d" ${arg_ROOT} ${arg_MANIFESTS} ${arg_INCLUDE_DIRS} ${arg_DEFINES}
      -- ${arg_FILES}
    DEPFILE "${stem}.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Embedding ${arg_NAME} in ${target}"
    VERBATIM)
  target_sources(${target} PRIVATE "${source}" "${stem}.h")
  target_include_directories(${target} PRIVATE "${directory}")
endfunction()

cmake_policy(POP)
