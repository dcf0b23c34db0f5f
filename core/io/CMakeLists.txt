lamella_library(io PUBLIC lamella_llama lamella_text)
