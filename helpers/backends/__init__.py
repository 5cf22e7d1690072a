"""Who answers: settings, SDK clients, the loopback endpoint and the models behind it."""
