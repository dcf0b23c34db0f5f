add_executable(lamella-time-tokenizer time_tokenizer.cpp)
target_link_libraries(lamella-time-tokenizer PRIVATE lamella_text)

add_executable(lamella-time-chat time_chat.cpp)
target_link_libraries(lamella-time-chat PRIVATE lamella_window)

add_executable(lamella-seed-model seed_model.cpp)
target_link_libraries(lamella-seed-model PRIVATE lamella_analysis lamella_io)
target_compile_options(lamella-seed-model PRIVATE -ftree-vectorize)

add_executable(lamella-mean-kl mean_kl.cpp)
target_link_libraries(lamella-mean-kl PRIVATE lamella_analysis)

add_executable(lamella-time-best-of time_best_of.cpp)
target_link_libraries(lamella-time-best-of PRIVATE lamella_analysis)

add_executable(lamella-time-edits time_edits.cpp)
target_link_libraries(lamella-time-edits PRIVATE lamella_analysis lamella_hub)
