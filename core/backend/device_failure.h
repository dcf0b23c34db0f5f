#pragma once

#include "base/error.h"

namespace lamella {

/// A device was lost, or refused memory. The same work may succeed once the model is loaded again.
class DeviceFailure : public Error {
public:
    using Error::Error;
};

} // namespace lamella
