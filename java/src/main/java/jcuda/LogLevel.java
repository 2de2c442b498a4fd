package jcuda;

/** How much the natives print. Each level includes those before it. */
public enum LogLevel {
  /** Nothing. */
  LOG_QUIET,
  /** Errors, which is the default. */
  LOG_ERROR,
  /** Warnings. */
  LOG_WARNING,
  /** Information. */
  LOG_INFO,
  /** Details for debugging. */
  LOG_DEBUG,
  /** Every call. */
  LOG_TRACE,
  /** Everything. */
  LOG_DEBUGTRACE
}
