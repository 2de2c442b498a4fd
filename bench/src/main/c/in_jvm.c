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

static struct {
  JNIEnv* env;
  jobject turn;
  jmethodID run;
} java;

static void give_java_a_turn(void) {
  JNIEnv* env = java.env;
  if (!(*env)->ExceptionCheck(env)) (*env)->CallVoidMethod(env, java.turn, java.run);
}

JNIEXPORT jdouble JNICALL Java_jcudars_bench_PlainC_time(JNIEnv* env, jclass class, jstring request,
                                                         jobject turn) {
  (void)class;
  java.env = env;
  java.turn = turn;
  java.run = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, turn), "run", "()V");
  plain_between_batches = give_java_a_turn;
  const char* line = (*env)->GetStringUTFChars(env, request, NULL);
  double figures[2];
  plain_answer(line, figures);
  (*env)->ReleaseStringUTFChars(env, request, line);
  return figures[0];
}
