#pragma once

#include <stdexcept>

#pragma GCC visibility push(default)
namespace haliflow {

/// The base of every error that haliflow throws. `what()` is one line.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An option or image breaks a rule. The message names the field, its value and the rule.
class InvalidArgument : public Error {
 public:
  using Error::Error;
};

/// A file cannot be read or written. The message names the file and the cause.
class FileError : public Error {
 public:
  using Error::Error;
};

/// There is no usable GPU, or its driver reported a failure.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// The work does not fit the device. The message gives the amount needed.
class OutOfMemory : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

}  // namespace haliflow
#pragma GCC visibility pop
