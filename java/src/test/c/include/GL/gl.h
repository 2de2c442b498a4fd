// Stands in for OpenGL's header: CUDA's interop headers need only these two types.
#pragma once
typedef unsigned int GLuint;
typedef unsigned int GLenum;
