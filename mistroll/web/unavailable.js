// Opens the real page as soon as there is one.
table.onUpdate(function () {
  location.reload();
});
