# The programs look for these in ../share/lamella, in the build folder and once installed.
file(GLOB shared_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} sample/* sample-base/* *.json)
foreach(file ${shared_files})
    configure_file(${file} ${PROJECT_BINARY_DIR}/share/lamella/${file} COPYONLY)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/lamella DESTINATION share)
