// The natives of PlainC.java.

#include <jni.h>

#include "plain.h"

JNIEXPORT void JNICALL Java_jcudars_bench_PlainC_open(JNIEnv* env, jclass class, jstring ptx_file,
                                                      jstring backend) {
  (void)class;
  const char* file = (*env)->GetStringUTFChars(env, ptx_file, NULL);
  const char* name = (*env)->GetStringUTFChars(env, backend, NULL);
  plain_open(file, name, PROGRAM_BYTES, true);
  (*env)->ReleaseStringUTFChars(env, backend, name);
  (*env)->ReleaseStringUTFChars(env, ptx_file, file);
}

JNIEXPORT jdouble JNICALL Java_jcudars_bench_PlainC_time(JNIEnv* env, jclass class,
                                                         jstring request) {
  (void)class;
  const char* line = (*env)->GetStringUTFChars(env, request, NULL);
  double figures[2];
  plain_answer(line, figures);
  (*env)->ReleaseStringUTFChars(env, request, line);
  return figures[0];
}
