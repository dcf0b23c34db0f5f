lamella_library(llama PUBLIC lamella_program)
