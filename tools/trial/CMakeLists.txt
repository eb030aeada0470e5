# What tools/tune needs of a build: the program that tries a candidate, and how to compile one.

add_executable(haliflow-trial contest.cpp main.cpp workloads.cpp)
target_link_libraries(haliflow-trial PRIVATE haliflow_program haliflow_scenes)

get_property(recipes GLOBAL PROPERTY haliflow_recipes)
list(JOIN recipes ",\n    " recipes)
file(READ tuner.json.in template)
string(CONFIGURE "${template}" text @ONLY)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/tuner.json CONTENT "${text}" CONDITION $<CONFIG:Release>)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS tuner.json.in)
