add_executable(lamella-time-tokenizer time_tokenizer.cpp)
target_link_libraries(lamella-time-tokenizer PRIVATE lamella_text)

add_executable(lamella-time-chat time_chat.cpp)
target_link_libraries(lamella-time-chat PRIVATE lamella_window)
