"""The steps of project.yml. `banks` says what each graphbank is made of."""
