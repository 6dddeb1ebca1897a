"""What an admin asks of a policy: warnings, explanations, previews and exports."""
