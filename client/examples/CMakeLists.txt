# A project of its own, built against the installed SDK. Copy this folder to start a game.
cmake_minimum_required(VERSION 3.25)
project(wayline_examples LANGUAGES CXX)

find_package(wayline 1 REQUIRED)

foreach(example first_path tower_defence mmo_zone colony rts)
  add_executable(${example} ${example}.cc)
  target_link_libraries(${example} PRIVATE wayline::client)
endforeach()
