# dagmine_embed(<target> <file>...) makes each text file available to the target's sources as a
# string literal:  constexpr std::string_view text =
#                  #include "embedded/<file name>.inc"
#                  ;
# "embedded/all.inc" holds them all, as {name, text} pairs.
function(dagmine_embed target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_text)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    file(READ ${file} text)
    file(CONFIGURE OUTPUT ${folder}/embedded/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n"
         @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    string(APPEND pairs "{\"${name}\",\n#include \"embedded/${name}.inc\"\n},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${folder}/embedded/all.inc CONTENT "@pairs@" @ONLY)
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
