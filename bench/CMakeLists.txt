add_executable(inlier_bench driver.cpp)
target_link_libraries(inlier_bench PRIVATE inlier inlier_internal)

add_executable(inlier_process_bench process_driver.cpp)
target_link_libraries(inlier_process_bench PRIVATE inlier inlier_internal)

add_executable(inlier_calibration calibration.cpp ../tests/known_evidences.cpp)
target_include_directories(inlier_calibration PRIVATE ../tests)
target_link_libraries(inlier_calibration PRIVATE inlier inlier_internal)

add_executable(inlier_shape_bench shape_driver.cpp)
target_link_libraries(inlier_shape_bench PRIVATE inlier inlier_internal)

add_executable(inlier_table_bench table_driver.cpp)
target_link_libraries(inlier_table_bench PRIVATE inlier inlier_internal)

add_executable(inlier_feature_bench feature_driver.cpp)
target_link_libraries(inlier_feature_bench PRIVATE inlier inlier_internal)

add_executable(inlier_catalogue_bench catalogue_driver.cpp)
target_link_libraries(inlier_catalogue_bench PRIVATE inlier inlier_internal CLI11::CLI11)
