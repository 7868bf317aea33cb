cmake_minimum_required(VERSION 3.25)
project(Client LANGUAGES C)

find_package(Logos REQUIRED CONFIG)
add_executable(client client.c)
target_link_libraries(client PRIVATE Logos::C)
