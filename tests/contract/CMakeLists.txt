target_sources(haliflow-tests PRIVATE
  faults_test.cpp resources_test.cpp results_test.cpp stress_test.cpp subject.cpp)
