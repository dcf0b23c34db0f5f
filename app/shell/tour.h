#pragma once

#include <QSize>
#include <QString>

#include <string>

namespace lamella {

struct Tour {
    QString folder;
    QString model;
    std::string device;
    /// Empty for the first one that the window offers.
    QString prompt;
    QSize size;
};

/// Chats in the real window, prints the reply, and saves a picture of each page. Throws an Error for whatever
/// the window reports. It leaves the user's settings alone.
void runTour(const Tour& tour);

} // namespace lamella
