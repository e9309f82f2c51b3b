# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The functions of docs/user/cmake.md.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(subarch_enable_plugin target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "CHECK;HARDWARE_BOUND" "" "FACTS")
  if(ARG_UNPARSED_ARGUMENTS OR ARG_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: subarch_enable_plugin(<target> "
      "[FACTS <file>...] [HARDWARE_BOUND] [CHECK])")
  endif()
  _subarch_languages(languages)

  set(plugin "$<TARGET_FILE:Subarch::Plugin>")
  set(flags "-fplugin=${plugin}" "-fpass-plugin=${plugin}"
    "SHELL:-Xclang \"-fdepfile-entry=${plugin}\"")
  # Each is a flag of the plugin's and, with one more dash, of subarch-nvcc's.
  set(options "")
  set(seeds "")
  set(facts "")
  foreach(file IN LISTS ARG_FACTS)
    get_filename_component(file "${file}" ABSOLUTE)
    if(NOT EXISTS "${file}")
      message(FATAL_ERROR "subarch_enable_plugin: there is no facts file "
        "'${file}'; it must exist when CMake runs.")
    endif()
    list(APPEND options "-subarch-facts=${file}")
    # Compilers ignore the seed. With it, new facts make a new command, which the
    # build tool runs and ccache has not seen.
    file(SHA256 "${file}" digest)
    list(APPEND seeds "-frandom-seed=${digest}")
    list(APPEND facts "${file}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  endforeach()
  if(ARG_HARDWARE_BOUND)
    list(APPEND options -subarch-hardware-bound)
  endif()
  if(ARG_CHECK)
    list(APPEND options -subarch-check)
  endif()
  set(nvcc_flags ${seeds})
  list(APPEND flags ${seeds} "SHELL:-Xclang -mllvm -Xclang -subarch-facts-are-shared")
  foreach(option IN LISTS options)
    string(REGEX REPLACE "([\"\\\\])" "\\\\\\1" option "${option}")
    string(REPLACE ">" "$<ANGLE-R>" option "${option}")
    list(APPEND nvcc_flags "SHELL:\"-${option}\"")
    # Plain -mllvm would also reach lld, which refuses it.
    list(APPEND flags "SHELL:-Xclang -mllvm -Xclang \"${option}\"")
  endforeach()

  if(languages)
    _subarch_add_flags(${target} "${languages}" ${flags})
  endif()
  if(CMAKE_CUDA_COMPILER MATCHES "subarch-nvcc$")
    _subarch_add_flags(${target} CUDA ${nvcc_flags})
  endif()
  if(TARGET subarch-plugin)
    add_dependencies(${target} subarch-plugin)
  endif()
  if(facts)
    _subarch_check_facts(${target} ${facts})
  endif()
endfunction()

function(_subarch_add_flags target languages)
  foreach(flag IN LISTS ARGN)
    string(REPLACE "," "$<COMMA>" flag "${flag}")
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:${languages}>:${flag}>")
  endforeach()
endfunction()

# No one source knows that a name is of no kernel at all. CMake takes a command
# only for a target that it links, and only in that target's folder.
function(_subarch_check_facts target)
  get_target_property(type ${target} TYPE)
  get_target_property(folder ${target} BINARY_DIR)
  if(NOT type STREQUAL "OBJECT_LIBRARY" AND folder STREQUAL CMAKE_CURRENT_BINARY_DIR)
    add_custom_command(TARGET ${target} POST_BUILD VERBATIM
      COMMAND Subarch::subarch check-facts "$<TARGET_FILE:${target}>" ${ARGN}
        || "${CMAKE_COMMAND}" -E true)
  endif()
endfunction()

# The enabled languages whose compiler can load the plugin, between commas.
function(_subarch_languages variable)
  get_target_property(release Subarch::Plugin SUBARCH_LLVM_RELEASE)
  set(languages "")
  set(has_driver FALSE)
  foreach(language CUDA HIP CXX C)
    set(found "${CMAKE_${language}_COMPILER_ID} ")
    string(APPEND found "${CMAKE_${language}_COMPILER_VERSION}")
    if(found MATCHES "^Clang ${release}\\.")
      list(APPEND languages ${language})
    elseif(CMAKE_${language}_COMPILER MATCHES "subarch-nvcc$")
      set(has_driver TRUE)
    elseif(language MATCHES "CUDA|HIP" AND CMAKE_${language}_COMPILER_LOADED)
      message(FATAL_ERROR "This Subarch is for Clang ${release}, but the "
        "${language} compiler is ${found}. Set CMAKE_${language}_COMPILER to "
        "that Clang.")
    endif()
  endforeach()
  if(NOT languages AND NOT has_driver)
    message(FATAL_ERROR "This Subarch is for Clang ${release}, which compiles "
      "none of the enabled languages. Enable CUDA or HIP with that compiler "
      "first.")
  endif()
  list(JOIN languages "," languages)
  set(${variable} "${languages}" PARENT_SCOPE)
endfunction()

function(subarch_set_architectures)
  cmake_parse_arguments(PARSE_ARGV 0 ARG "" "CUDA_VERSION" "EXCLUDE")
  if(NOT ARG_UNPARSED_ARGUMENTS OR ARG_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: subarch_set_architectures(<name>... "
      "[EXCLUDE <name>...] [CUDA_VERSION <version>])")
  endif()
  _subarch_query_tool(tool)
  # Each on a line of its own, where its comment ends.
  list(JOIN ARG_UNPARSED_ARGUMENTS "\n" names)
  set(command "${tool}" resolve --format=json "${names}")
  if(ARG_EXCLUDE)
    list(JOIN ARG_EXCLUDE "\n" names)
    list(APPEND command "--exclude=${names}")
  endif()
  if(NOT ARG_CUDA_VERSION)
    string(REGEX MATCH "^[0-9]+\\.[0-9]+" ARG_CUDA_VERSION
      "${CMAKE_CUDA_COMPILER_TOOLKIT_VERSION}")
  endif()
  if(ARG_CUDA_VERSION)
    list(APPEND command "--cuda=${ARG_CUDA_VERSION}")
  endif()
  execute_process(COMMAND ${command} RESULT_VARIABLE status
    OUTPUT_VARIABLE answer ERROR_VARIABLE messages)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "subarch_set_architectures failed (${status}):\n"
      "${messages}")
  elseif(messages)
    message(WARNING "${messages}")
  endif()

  set(CUDA "")
  set(HIP "")
  string(JSON count LENGTH "${answer}" targets)
  foreach(number RANGE 1 ${count})
    math(EXPR index "${number} - 1")
    foreach(key name code ptx)
      string(JSON ${key} GET "${answer}" targets ${index} ${key})
    endforeach()
    if(NOT name MATCHES "^(sm|compute)_(.*)")
      list(APPEND HIP "${name}")
    elseif(code AND ptx)
      list(APPEND CUDA "${CMAKE_MATCH_2}")
    elseif(code)
      list(APPEND CUDA "${CMAKE_MATCH_2}-real")
    else()
      list(APPEND CUDA "${CMAKE_MATCH_2}-virtual")
    endif()
  endforeach()
  foreach(language CUDA HIP)
    if(${language})
      set(CMAKE_${language}_ARCHITECTURES "${${language}}" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# As a subdirectory, Subarch is not built until CMake has finished, so the query
# tool is built once more, ahead of time.
function(_subarch_query_tool variable)
  get_target_property(source Subarch::subarch SUBARCH_SOURCE_DIR)
  if(NOT source)
    get_target_property(tool Subarch::subarch LOCATION)
    set(${variable} "${tool}" PARENT_SCOPE)
    return()
  endif()
  get_target_property(llvm Subarch::subarch SUBARCH_LLVM_DIR)
  get_target_property(folder Subarch::subarch BINARY_DIR)
  string(APPEND folder /early)
  message(STATUS "Building Subarch's query tool")
  execute_process(COMMAND_ERROR_IS_FATAL ANY OUTPUT_QUIET
    COMMAND "${CMAKE_COMMAND}" -S "${source}" -B "${folder}"
      -G "${CMAKE_GENERATOR}" "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}"
      "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DLLVM_DIR=${llvm}"
      -DSUBARCH_BUILD_TESTS=OFF -DSUBARCH_INSTALL=OFF)
  execute_process(COMMAND_ERROR_IS_FATAL ANY OUTPUT_QUIET
    COMMAND "${CMAKE_COMMAND}" --build "${folder}" --target subarch)
  set(${variable} "${folder}/bin/subarch" PARENT_SCOPE)
endfunction()

cmake_policy(POP)
