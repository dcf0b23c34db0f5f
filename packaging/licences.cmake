# Copies the copyright file of each Debian package, and notes in SOURCES how to get its source.
function(install_licences_of)
    set(folder ${CMAKE_INSTALL_PREFIX}/share/doc/lamella/licences)
    foreach(package ${ARGN})
        string(REGEX REPLACE ":.*" "" name ${package})
        file(REAL_PATH /usr/share/doc/${name}/copyright notice)
        file(INSTALL ${notice} DESTINATION ${folder} RENAME ${name}.txt TYPE FILE)
    endforeach()
    execute_process(
        COMMAND dpkg-query --show [[--showformat=${Package}: apt-get source ${source:Package}=${source:Version}\n]]
                ${ARGN}
        OUTPUT_VARIABLE sources COMMAND_ERROR_IS_FATAL ANY)
    file(APPEND $ENV{DESTDIR}${folder}/SOURCES "${sources}")
endfunction()
