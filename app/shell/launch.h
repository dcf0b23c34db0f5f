#pragma once

#include <QString>

#include <string>

namespace lamella {

class MainWindow;
struct Workbench;

/// What the program does once its window shows. `model` is empty when the user named none.
void launch(MainWindow& window, Workbench& bench, const QString& model, const std::string& device = {});

/// Sends the model's first suggested prompt, if the chat is empty.
void sendExample(MainWindow& window, const Workbench& bench);

} // namespace lamella
