CXXFLAGS ?= -O2 -Wall
LUA_PC ?= lua5.4

attach: main.cpp
	$(CXX) -std=c++17 $(CXXFLAGS) -o $@ main.cpp $$(pkg-config --cflags --libs wits $(LUA_PC))
