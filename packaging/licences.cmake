set(licences ${CMAKE_INSTALL_PREFIX}/share/doc/lamella/licences)

# Copies the copyright file of each Debian package.
function(install_licences_of)
    foreach(package ${ARGN})
        string(REGEX REPLACE ":.*" "" name ${package})
        file(REAL_PATH /usr/share/doc/${name}/copyright notice)
        file(INSTALL ${notice} DESTINATION ${licences} RENAME ${name}.txt TYPE FILE)
    endforeach()
endfunction()
