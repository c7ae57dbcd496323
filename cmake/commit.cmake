# dagmine_embed_commit(<target>) gives the target's sources "embedded/commit.inc", a string literal
# such as "0123456789ab" or "0123456789ab-dirty". Every build runs this file as a script, which
# rewrites that only if it has changed.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(dagmine_embed_commit target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_text)
    add_custom_target(${target}_commit
      COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${folder}/embedded/commit.inc
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      BYPRODUCTS ${folder}/embedded/commit.inc COMMENT "Looking up the commit" VERBATIM)
    add_dependencies(${target} ${target}_commit)
    target_include_directories(${target} PRIVATE ${folder})
  endfunction()
  return()
endif()

cmake_minimum_required(VERSION 3.25)
set(commit "$Format:%h$") # `git archive` fills this in.
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git -C ${SOURCE} describe --always --dirty --abbrev=12 --exclude=*
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT commit MATCHES "^[0-9a-f]+(-dirty)?$")
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "\"@commit@\"\n" @ONLY)
