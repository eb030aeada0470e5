add_test(NAME Tuner COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/tuner_test.py)
# The tuner brings the build up to date first.
set_tests_properties(Tuner PROPERTIES RUN_SERIAL ON ENVIRONMENT HALIFLOW_BUILD=${PROJECT_BINARY_DIR})
