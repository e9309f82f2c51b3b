# Settings that Subarch's own targets share.

# The build tree has the layout of an installed one, so programs find the
# plugin and the headers relative to themselves.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include/subarch"
  "${PROJECT_BINARY_DIR}/include/subarch" SYMBOLIC)

function(subarch_configure target)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 17
    CXX_STANDARD_REQUIRED ON
    CXX_EXTENSIONS OFF
    POSITION_INDEPENDENT_CODE ON
    VISIBILITY_INLINES_HIDDEN ON
    EXPORT_COMPILE_COMMANDS ON
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin"
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  target_include_directories(${target} PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_include_directories(${target} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
    $<$<BOOL:${SUBARCH_WERROR}>:-Werror>
    $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
  target_compile_definitions(${target} PRIVATE
    SUBARCH_VERSION="${PROJECT_VERSION}")
endfunction()

# subarch_add_layer(<Name> <source>... [USES <Name>...])
#
# A layer links no LLVM library. Each program chooses: the plugin takes LLVM
# from its host, the driver uses libLLVM, and the query tool a few archives.
function(subarch_add_layer name)
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  add_library(Subarch${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  subarch_configure(Subarch${name})
  list(TRANSFORM ARG_USES PREPEND Subarch)
  target_link_libraries(Subarch${name} PUBLIC ${ARG_USES})
endfunction()
