# Installs the man pages, which are made from the installed programs' help, the changelog and the licences of
# the libraries that are compiled in.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/licences.cmake)

set(prefix $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX})
set(pages ${prefix}/share/man/man1)
set(in_package ${CMAKE_COMMAND} -E env LC_ALL=C.UTF-8 --modify PATH=path_list_prepend:${prefix}/bin)

function(compress source target)
    execute_process(COMMAND gzip --best --no-name INPUT_FILE ${source} OUTPUT_FILE ${target} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# write_page(SEE_ALSO PROGRAM [COMMAND])
function(write_page see_also program)
    string(JOIN - name ${program} ${ARGN})
    execute_process(COMMAND ${in_package} ${program} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX REPLACE "^Usage:[^\n]*\n" "" summary "${help}")
    string(REGEX MATCH "[^\n]*[^.\n]" summary "${summary}")
    list(TRANSFORM see_also PREPEND ".BR ")
    list(JOIN see_also " (1),\n" references)
    file(WRITE ${pages}/sections
        "[NAME]\n${name} \\- ${summary}\n[SEE ALSO]\n${references} (1)\n.PP\n"
        "The manual is in\n.I share/doc/lamella\nbeside the program's\n.I bin\nfolder.\n")
    execute_process(
        COMMAND ${in_package} help2man --no-info --manual=Lamella --include=${pages}/sections
                "--help-option=${ARGN} --help" --output=${pages}/page ${program}
        COMMAND_ERROR_IS_FATAL ANY)
    compress(${pages}/page ${pages}/${name}.1.gz)
    file(REMOVE ${pages}/sections ${pages}/page)
endfunction()

execute_process(COMMAND ${prefix}/bin/lamella-cli --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\n  [a-z][a-z-]*" commands "${help}")
list(TRANSFORM commands STRIP)
list(TRANSFORM commands PREPEND lamella-cli- OUTPUT_VARIABLE command_pages)

write_page(lamella-cli lamella)
write_page("lamella;${command_pages}" lamella-cli)
foreach(command ${commands})
    write_page(lamella-cli lamella-cli ${command})
endforeach()

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH checkout)
compress(${checkout}/CHANGELOG.md ${prefix}/share/doc/lamella/changelog.gz)

install_licences_of(libcli11-dev libfmt-dev libhwy-dev libprotozero-dev libvulkan-dev nlohmann-json3-dev)
